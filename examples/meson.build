mipmaps = executable('mipmaps', 'mipmaps.c', dependencies: tegula)
