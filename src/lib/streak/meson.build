streak = declare_dependency(dependencies
                            : base, link_with
                            : static_library('streak', 'field.c', 'flow.c', 'keys.c', 'memory.c', 'order.c',
                                             'paths.c', 'rays.c', 'streak.c', 'tags.c', dependencies
                                             : base))
