project('consumer', 'cpp')
executable('consumer', 'consumer.cpp', dependencies: dependency('tegula'), install: true)
