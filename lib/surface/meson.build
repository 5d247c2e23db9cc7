core_sources += files(
    'color.c', 'format.c', 'format_table.c', 'layout.c', 'names.c', 'rules.c', 'surface.c',
)
