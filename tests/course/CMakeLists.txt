cudalab_tests(course NAMES attempts durability expectation_match lessons output verdict
              USES course support)
