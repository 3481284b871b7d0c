/* T0, the unit of the speed targets: the time that libfxt takes to hand over a file's events. */
#include <fxt.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "floor FILE   counts the events of an FxT file\n");
        return 2;
    }
    fxt_t file = fxt_open(argv[1]);
    fxt_blockev_t stream = file ? fxt_blockev_enter(file) : NULL;
    if (!stream) {
        perror(argv[1]);
        return 1;
    }
    static struct fxt_ev scratch;
    for (size_t seen = 0;; seen++) {
        int result = fxt_next_ev(stream, FXT_EV_TYPE_64, &scratch);
        if (result != FXT_EV_OK) {
            printf("%zu\n", seen);
            return result != FXT_EV_EOT;
        }
    }
}
