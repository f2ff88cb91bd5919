cudalab_tests(base NAMES atomic_write byte_order_mark cores json_fields suggest USES base support)
