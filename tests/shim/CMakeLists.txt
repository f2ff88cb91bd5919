cudalab_tests(shim NAMES perturbed USES running)
