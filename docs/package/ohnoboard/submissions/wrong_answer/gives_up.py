#!/usr/bin/env python3
print("No solution.")
