{
 "format": 3,
 "sealed": true,
 "title": "A strided store",
 "files": [
  "files/side.h"
 ],
 "summary": "The answer is right, but each store has a sector to itself.",
 "tolerance": {
  "relative": "0.00001"
 },
 "optimize": "true",
 "budget": {
  "sectors": "1.25"
 },
 "teaches": [
  "leak"
 ],
 "steps": [
  {
   "title": "Too many sectors",
   "hints": [],
   "symptom": "The output is right.",
   "expect": [
    {
     "outcome": "exited",
     "code": "0",
     "output": "right",
     "over_budget": [
      "sectors"
     ]
    }
   ]
  }
 ]
}
