// Written by tools/fit/fit_creature.py.
0.243f, 1.190f, -4.031f, -3.509f, -0.475f, -3.312f, 6.149f,
