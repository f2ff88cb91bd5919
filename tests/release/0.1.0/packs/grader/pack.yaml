# A grader pack of cudalab's. The seed draws the hidden cases: keep it secret.
format: 1
seed: 13754707000208863527
