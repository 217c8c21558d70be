import zipfile
from pathlib import Path

import pytest

SLIDE_EXTENSIONS = "http://schemas.microsoft.com/office/drawing/2010/main"
MATH = 'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'


@pytest.mark.parametrize("name", ["a.html", "a.md"])
@pytest.mark.parametrize(
    ("marked", "spelled"),
    [
        ("10<sup>6</sup> and 10<sup>−</sup><sup>3</sup>", "10⁶ and 10⁻³"),
        ("5 metres<sup>2</sup> of Ca<sup>2+</sup> and <sup>14</sup>C", "5 metres² of Ca²⁺ and ¹⁴C"),
        ("H<sub>2</sub>O at T<sub>max</sub> and 2<sup>k+1</sup>", "H₂O at T_max and 2^(k+1)"),
        ("2<sup>3</sup>&frasl;<sub>4</sub> cups and 2*3*4 more", "2 3/4 cups and 2*3*4 more"),
        (
            'the <a href="/x">21<sup>st</sup> century</a> in <a href="#u">km<sup>2</sup></a>',
            "the 21st century in km²",
        ),
        ("rain,<sup>4</sup> hail<sup>12,13</sup> and snow<sup>†</sup>", "rain, hail and snow"),
        (
            'it in 1911<sup><a href="#n">2</a></sup> or 1912<a href="#n"><sup>3</sup></a>',
            "it in 1911 or 1912",
        ),
        ('50 <font face="Symbol">m</font>g at \uf02d20', "50 µg at −20"),
        ("<math><mfrac><mn>3</mn><msup><mi>x</mi><mn>2</mn></msup></mfrac></math>", "3/x²"),
    ],
)
def test_what_is_off_the_line_keeps_its_meaning(read, name, marked, spelled):
    assert read(f"The survey found {marked} there.", name).text == f"The survey found {spelled} there."


@pytest.mark.parametrize(
    ("equation", "spelled"),
    [
        ("<m:sSup><m:sSupPr/><m:e>[10]</m:e><m:sup>[6]</m:sup></m:sSup>", "10⁶"),
        ("[2]<m:f><m:num>[a+b]</m:num><m:den>[4]</m:den></m:f>", "2 (a+b)/4"),
        ("<m:rad><m:radPr/><m:deg/><m:e>[2]</m:e></m:rad>", "√2"),
        (
            '<m:nary><m:naryPr><m:chr m:val="∑"/></m:naryPr>'
            "<m:sub>[0]</m:sub><m:sup>[9]</m:sup><m:e>[x]</m:e></m:nary>",
            "∑₀⁹ x",
        ),
    ],
)
def test_office_equation_is_spelled_on_one_line(read, zipped, equation, spelled):
    runs = equation.replace("[", "<m:r><m:t>").replace("]", "</m:t></m:r>")
    body = f"<document {MATH}><body><p><m:oMath>{runs}</m:oMath></p></body></document>"
    assert read(zipped({"word/document.xml": body})).text == spelled
    holder = f'<m xmlns="{SLIDE_EXTENSIONS}" {MATH}><m:oMath>{runs}</m:oMath></m>'
    slides = slides_with(lambda xml: xml.replace("</p:txBody>", f"<a:p>{holder}</a:p></p:txBody>", 1))
    assert f"\n{spelled}.\n" in read(zipped(slides)).text


def slides_with(change):
    with zipfile.ZipFile(Path(__file__).parent / "saved" / "slides.pptx") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    return members | {"ppt/slides/slide1.xml": change(members["ppt/slides/slide1.xml"].decode())}


def test_damaged_slide_is_not_passed_over(refusal, zipped):
    assert "damaged" in refusal(zipped(slides_with(lambda xml: xml[:2500])))


@pytest.mark.parametrize(
    "micro",
    [
        "µ",
        r"{\f1 m}",
        r"{\f1\u-3987\'6d}",
        r'{\field{\*\fldinst SYMBOL 109 \\f "Symbol" \\s 10}{\fldrslt\f1\fs20}}',
    ],
)
def test_rtf_symbols(read, micro):
    fonts = r"{\fonttbl{\f0\froman Times;}{\f1\froman\fcharset2\fprq2{\*\panose 0505}Symbol;}}"
    assert (
        read(rf"{{\rtf1\ansi{fonts}\f0 Take 50 {micro}g of 10{{\up6 3}}.\par}}").text == "Take 50 µg of 10³."
    )
