# Makes the C blocks of Markdown pages one header. Define PAGE_N and include it to get the Nth block
# of PAGE.md; define EVERY_SNIPPET and include it to fail on a block that was never asked for.
FNR == 1 { page = FILENAME; gsub(/.*\/|\.md$/, "", page); sub(/-/, "_", page); count = 0 }
/^```$/ && name {
    printf "#elif defined EVERY_SNIPPET && !defined RAN_%s\n#error nothing runs %s\n#endif\n", name, name
    name = ""
}
name { print }
/^```c$/ {
    name = toupper(page) "_" ++count
    printf "#ifdef %s\n#undef %s\n#define RAN_%s\n#line %d \"%s\"\n", name, name, name, FNR + 1, FILENAME
}
