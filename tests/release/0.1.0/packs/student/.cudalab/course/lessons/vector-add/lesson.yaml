{
 "format": 3,
 "sealed": true,
 "title": "Vector add",
 "files": [],
 "summary": "Two vectors are added, and the end of the sum is missing.",
 "limits": {
  "seconds": "10",
  "output_kb": "64"
 },
 "cases": [
  {
   "args": [
    "1000"
   ]
  },
  {
   "args": [
    "31"
   ]
  },
  {
   "args": [
    {
     "from": "257",
     "to": "20000"
    }
   ]
  }
 ],
 "steps": [
  {
   "title": "The last sums are missing",
   "hints": [
    "Which is the first sum that is wrong, and how many threads does the launch start?",
    "What does 1000 / 256 give in C?"
   ],
   "symptom": "No call fails, and the first sums are right, but the last ones are not.",
   "expect": [
    {
     "outcome": "exited",
     "code": "1",
     "findings": [
      "uninitialised"
     ],
     "output": "undefined"
    }
   ]
  }
 ]
}
