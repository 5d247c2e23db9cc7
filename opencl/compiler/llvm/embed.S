/* Makes the file PATH the bytes from NAME_start to NAME_end, which a zero follows.
 * #embed would do, but the ccache that meson picks up may miss a change to an embedded file. */
#define JOIN(a, b) a##b
#define SYMBOL(name, suffix) .globl JOIN(name, suffix); .hidden JOIN(name, suffix); JOIN(name, suffix):

    .section .rodata
    .balign 16
SYMBOL(NAME, _start)
    .incbin PATH
SYMBOL(NAME, _end)
    .byte 0

    .section .note.GNU-stack, "", %progbits
