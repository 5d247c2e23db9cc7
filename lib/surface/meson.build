core_sources += files(
    'color.c', 'convert.c', 'convert_simd.c', 'format.c', 'format_table.c', 'fourcc.c', 'frame.c',
    'layout.c', 'modifier.c', 'names.c', 'position.c', 'rules.c', 'state.c', 'surface.c',
)
