/* Makes the file PATH the bytes from NAME_start to NAME_end. */
#define JOIN(a, b) a##b
#define SYMBOL(name, suffix) .globl JOIN(name, suffix); .hidden JOIN(name, suffix); JOIN(name, suffix):

    .section .rodata
    .balign 16
SYMBOL(NAME, _start)
    .incbin PATH
SYMBOL(NAME, _end)

    .section .note.GNU-stack, "", %progbits
