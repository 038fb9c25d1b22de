"""The preprocessor of Quake III bot files."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from characteristics import InvalidFile
from characteristics.quake3.preprocessor import preprocess


def words(source, **others):
    files = {"main.c": source} | {f"{name}.h": text for name, text in others.items()}
    cursor = preprocess("main.c", lambda name: files[name].encode() if name in files else None)
    return " ".join(token.text for token in cursor.rest())


@pytest.mark.parametrize(
    ("source", "result"),
    [
        ('a // b\r\n/* c\n#error */ "d // e"', 'a "d // e"'),
        ("#define A B\n#define B 2\nA\n#undef B\nA", "2 B"),
        ("#define EMPTY\nx EMPTY y", "x y"),
        ("#define F (x)\nF", "( x )"),
        ("#define F(x, y) y \\\n x\nF((1, 2),\nF(3, 4)) F", "4 3 ( 1 , 2 ) F"),
        ("#define TWICE(x) x * 2\n$evalint(TWICE(1 + 2))", "5"),
        ("$evalfloat(1 / 4) $evalint(7 / 2) $evalint(-7 / 2) $evalint(0x10 | 1)", "0.250000 3 - 3 17"),
        ("$evalint(1 < 0 ? 5 : 0 ? 6 : 7) $evalint(10 - 3 - 2) $evalint(!0 + $evalint(1 << 2))", "7 5 5"),
        ("#ifdef NO\n#if junk\n#else\na\n#endif\n#error\n#else\nb\n#endif", "b"),
        ("#define N 2\n#if N == 1\na\n#elif defined(N) && !defined M\nb\n#else\nc\n#endif", "b"),
        ('#include "Inv.H"\n#include <inv.h>\n#include "botfiles\\inv.h"\nSLOT', "once 4"),
    ],
)
def test_sources_expand(source, result):
    assert words(source, inv="#ifndef SLOT\n#define SLOT 4\nonce\n#endif") == result


DOUBLING = "".join(f"#define M{level} M{level + 1} M{level + 1}\n" for level in range(30)) + "M0"


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ('\n/*\n*/\n#include "gone.h"', "line 4: 'gone.h' is not among"),
        ('#include "main.c"', "include itself"),
        ('#include "../main.c"', "outside"),
        ('#include "..\\main.c"', "outside"),
        ('#include "/main.c"', "outside"),
        ('#include "C:/main.c"', "outside"),
        ("#define A A\nA", "refer to itself"),
        ("#define F(x) x(x)\nF(F)", "limit|nested"),
        ("#define F(x) x\nF(1, 2)", "takes 1 arguments"),
        ("#define F(x) x\nF(1", "never closed"),
        ("$evalint(1 / 0)", "cannot be worked out"),
        ("$evalint(1 << 999999999)", "limit"),
        ("$evalint(SGW)", "#define"),
        ("#if 1", "no #endif"),
        ("#else", "no #if"),
        ("#\x1b[2Jx", "not known"),
        pytest.param(DOUBLING, "limit of 500000 tokens", id="doubling"),
        pytest.param("$evalint(" + "(" * 999 + "1" + ")" * 1000, "nested", id="brackets"),
        pytest.param("$evalint(" * 99 + "1" + ")" * 99, "nested", id="calculations"),
        pytest.param("$evalint(" + "1||1&&1|1^1&1==1<1<<1+1*(" * 40 + "1" + ")" * 41, "nested", id="operators"),
        pytest.param("$evalint(" + "9" * 5000 + ")", "not a number|limit", id="digits"),
        pytest.param(" " * 2**21, "larger than", id="large"),
    ],
)
def test_faults_and_limits_are_named(source, problem):
    with pytest.raises(InvalidFile, match=problem) as caught:
        words(source)
    assert "main.c" in str(caught.value)
    assert str(caught.value).isprintable()


sums = st.recursive(
    st.integers(0, 9).map(lambda number: (str(number), number)),
    lambda inner: st.tuples(inner, inner, inner).map(
        lambda parts: (
            "({} - {} * {})".format(*(text for text, _ in parts)),
            parts[0][1] - parts[1][1] * parts[2][1],
        )
    ),
    max_leaves=8,
)


@given(sums)
def test_arithmetic_agrees_with_python(case):
    text, value = case
    assert int(words(f"$evalint({text})").replace(" ", "")) == value
