{
 "format": 3,
 "sealed": true,
 "title": "Squares",
 "files": [],
 "summary": "A table of squares has two faults.",
 "cases": [
  {
   "args": [
    "8"
   ]
  },
  {
   "args": [
    "3"
   ]
  },
  {
   "args": [
    "33"
   ],
   "code": "2"
  }
 ],
 "steps": [
  {
   "title": "The launch fails",
   "hints": [
    "How many blocks are there?",
    "A grid cannot be empty."
   ],
   "symptom": "The kernel never runs.",
   "expect": [
    {
     "outcome": "exited",
     "code": "1",
     "first_failure": {
      "api": "launch",
      "status": [
       "cudaErrorInvalidValue",
       "cudaErrorInvalidConfiguration"
      ]
     }
    }
   ]
  },
  {
   "title": "Another fault is left",
   "hints": [
    "What is 7 + 7?",
    "Look at the operator."
   ],
   "expect": [
    {
     "outcome": "exited",
     "code": "1",
     "findings": [],
     "output": "wrong"
    }
   ]
  }
 ]
}
