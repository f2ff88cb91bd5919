// Scripts as a user of gdb writes them: blocks, variables, formats and the names of places.
#include "tour.h"

TEST(commands_run_at_each_hit_until_one_moves) {
    g_autoptr(Invocation) run =
        tour("sums", "break @add thread 5 block 1; commands; silent; printf \"%d:%d \", k, sum;"
                     "continue; print 999; end; tbreak @store if i == 69; commands; print sum; end;"
                     "continue");
    assert_says(run->out, "\n1:0 2:70 3:143 \nTemporary breakpoint 2, sums at");
    assert_prints(run, "1221");
    assert_visits(run, "@store");
}

TEST(a_printing_point_goes_on_in_either_direction) {
    g_autoptr(Invocation) run = tour("sums", "dprintf @store,\"%d,\", i; continue; rc");
    assert_says(run->out, "\n0,32,64,96,\n", "exited", "\n96,64,32,0,\n",
                "the start of the history");
}

TEST(loops_choices_and_definitions) {
    g_autoptr(Invocation) run =
        tour("sums", "set print pretty on; define twice; print 2 * $arg0 + $argc; end; until @test;"
                     "set $t = 0; while 1; set $t++; if $t == 2; loop_continue; end; if $t > 3;"
                     "loop_break; else; thread $t; twice sum; end; end; set var $t += 6; print $t");
    assert_prints(run, "35 47 10");

    g_autoptr(Invocation) endless =
        tour("sums", "set $n = 0; while 1; next-call; set $n = $n + 1; end; print $n");
    assert_prints(endless, "3");
}

TEST(a_mistake_ends_its_blocks_and_names_its_line) {
    g_autoptr(Invocation) run = tour("sums", "while 1; print nothing; end; define me; me; end; me;"
                                             "printf \"%d\"; printf \"%n\", n; co; print $x; p n");
    assert_status(run, 1);
    assert_says(run->err, "input:2: ", "nothing", "input:5: ", "at most 100 deep",
                "input:8: ", "1 values", "input:9: ", "does not know",
                "input:10: ", "\"continue\" or", "input:11: $x has no value");
    assert_contains(run->out, "$1 = 3");
}

TEST(earlier_values_keep_their_types) {
    g_autoptr(Invocation) run =
        tour("sums", "print/t n; print $ + 1; print 2.0f; print $ / 4; print blockDim; print $.x;"
                     "print $$5; print out + 1; finish; print *$8; print (char)65; print $ + 1");
    assert_prints(run, "11 4 2 0.5 {x = 64, y = 1, z = 1} 64 3 d_out + 1 (of 128 ints) 1017 "
                       "65 'A' 66");
    g_autoptr(Invocation) moved = tour("sums", "print threadIdx; thread 1; print $1.x");
    assert_contains(moved->err, "only those are kept after a move");
}

TEST(finish_tells_what_was_returned) {
    g_autoptr(Invocation) run =
        tour("calls", "step 2; finish; until @base; finish; up; finish; print $ + $1");
    assert_says(run->out, "Value returned is $1 = 1\n", "Value returned is $2 = 6\n");
    assert_prints(run, "7");
}

TEST(words_and_memory_are_printed_in_formats) {
    g_autoptr(Invocation) run = tour(
        "sums", "finish; echo a\\tb =\\; output d_out[1]; echo \\n; x/5dw d_out; x/2xh d_out + 1;"
                "printf \"%5.2f|%-3s|%c|%x|%ld%%\\n\", d_out[0] / 4.0, \"a,\", 66, -1, 1L << 40");
    assert_says(run->out, "b =1017\n", "d_out + 0 (of 128 ints):  -14  1017  -20  1023\n",
                "d_out + 4 (of 128 ints):  -26\n", ":  0x3f9  0x0\n",
                "-3.50|a, |B|ffffffff|1099511627776%\n");
}

TEST(places_have_the_names_that_gdb_gives_them) {
    g_autoptr(Invocation) run =
        tour("calls", "break twice; break factorial(int); break 'tour.cu':@sync; break +1; "
                      "break main; delete 2-4; c; c; print x; clear twice; c");
    assert_says(run->out, ":@twice\n", "Breakpoint 3 at ", ":@sync\n", ":@inlined\n",
                "Breakpoint 5, on the host, cudaMalloc(", "Breakpoint 1, twice at", "exited");
    assert_prints(run, "0");
}

TEST(a_listing_goes_on_and_until_leaves_a_loop) {
    g_autoptr(Invocation) run = tour("sums", "list square; list; next 3; until; print sum; rn 2; "
                                             "reverse-until; reverse-until; print sum");
    assert_says(run->out, "int square(int x)", "int sum = 0", "sum = -sum");
    assert_prints(run, "14 <not set yet>");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_run_at_each_hit_until_one_moves),
        cmocka_unit_test(a_printing_point_goes_on_in_either_direction),
        cmocka_unit_test(loops_choices_and_definitions),
        cmocka_unit_test(a_mistake_ends_its_blocks_and_names_its_line),
        cmocka_unit_test(earlier_values_keep_their_types),
        cmocka_unit_test(finish_tells_what_was_returned),
        cmocka_unit_test(words_and_memory_are_printed_in_formats),
        cmocka_unit_test(places_have_the_names_that_gdb_gives_them),
        cmocka_unit_test(a_listing_goes_on_and_until_leaves_a_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
