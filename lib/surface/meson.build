core_sources += files(
    'color.c', 'convert.c', 'convert_simd.c',
    'format.c', 'format_table.c', 'layout.c', 'names.c', 'rules.c', 'state.c',
    'surface.c',
)
core_headers += 'state.h'

core_sources += files('fourcc.c', 'frame.c', 'modifier.c')
core_headers += ['drm.h', 'frame.h']
