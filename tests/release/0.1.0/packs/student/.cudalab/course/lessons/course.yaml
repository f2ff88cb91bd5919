{
 "format": 1,
 "chapters": [
  {
   "title": "Week 1",
   "lessons": [
    "vector-add",
    "squares",
    "stride"
   ]
  }
 ]
}
