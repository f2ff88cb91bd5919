cudalab_tests(course NAMES attempts durability expectation_match lessons output runner verdict
              USES course support)
