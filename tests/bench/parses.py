#!/usr/bin/env python3
"""Prints the share of the NUL-ended snippets on stdin that Python parses."""

import ast
import sys
import warnings


def parses(snippet: str) -> bool:
    try:
        ast.parse(snippet)
    except SyntaxError:
        return False
    return True


warnings.simplefilter("ignore")
snippets = sys.stdin.read().split("\0")[:-1]
print(f"{sum(map(parses, snippets)) / len(snippets):.3f}")
