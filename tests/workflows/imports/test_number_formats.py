import pytest
from hypothesis import given
from hypothesis import strategies as st

from workstation.workflows.imports.number_formats import shown_number, shown_text

PHONE = "[<=9999999]###\\-####;\\(###\\)\\ ###\\-####"


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (7, '"E"0000', "E0007"),
        (7, "\\E\\-000", "E-007"),
        (123456, "000-000", "123-456"),
        (12345678, "000\\-000", "12345-678"),
        (7, '000"/26"', "007/26"),
        (7, "00/00", "00/07"),
        (7, '"No. "General', "No. 7"),
        (7, "[$-409][Red]000_);(0)", "007"),
        (-7, "0;(0)", "(7)"),
        (0, '0;-0;"none"', "none"),
        (0, "General", "0"),
        (1234567, PHONE, "123-4567"),
        (2125551234, PHONE, "(212) 555-1234"),
        (1.1, "0.00", "1.10"),
        (2.5, "0", "3"),
        (0.25, "0%", "25%"),
        (7, "@", "7"),
        (123456789012345, "General", "123456789012345"),
        (123456789012, "0.00E+00", "123456789012"),
        (1234567890123450000, "0", "1.23456789012345E+18"),
    ],
)
def test_a_number_is_read_as_shown(value, number_format, shown):
    assert shown_number(value, number_format).strip() == shown


def test_text_takes_only_a_text_format():
    assert [shown_text("a1", it) for it in ('"E-"@', "000", "0;0;0;@")] == ["E-a1", "a1", "a1"]


@given(st.integers(0, 10**15 - 1), st.integers(1, 20))
def test_padding_and_thousands_agree_with_pythons(value, width):
    assert shown_number(value, "0" * width) == f"{value:0{width}}"
    assert shown_number(value, "#,##0") == f"{value:,}"
