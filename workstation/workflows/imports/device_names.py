"""Names that phones, cameras, messengers, screenshot tools and scanner programs make up. They are no ids."""

import re
import unicodedata

_WORDS = (
    # Cameras and phones
    "_?img(?:_e)?|_?dsc[nf]?|_mg|pxl|mvimg|dji|gopr|cimg|pict|imgp|imag|dcim|pano|burst|fullsizerender|"
    "win|wp|camera|webcam|snapshot|"
    # Messengers
    "whatsapp(?:[ _-][^\\W\\d]+)?|signal|telegram|viber(?:[ _][^\\W\\d]+)?|received|fb_img|snapchat|mmexport|"
    "wechatimg|wx_camera|微信图片|qq图片|kakaotalk(?:_photo)?|line_album|messenger_creation|pasted image|"
    # Screenshots
    "screen ?shot(?: from)?|screencapture|capture(?: d.écran)?|bildschirmfoto|"
    "captura de (?:pantalla|tela|ecrã)|schermata|"
    "schermafbeelding|skärmavbild|skärmbild|skjermbilde|skærmbillede|zrzut ekranu|"
    "снимок(?: экрана)?|スクリーンショット|스크린샷|屏幕截图|截屏|截圖|"
    # Scanner programs
    "(?:adobe |genius |epson ?|hp ?|swift|vue|simple )?scan(?:ned)?(?:[ _](?:document|image))?|camscanner|"
    "office lens|epson|scn|ccf|skm(?:bt)?(?:_c)?|brn|doc|document[oe]?|dokument|gescanntes dokument|"
    "document numérisé|documento (?:escaneado|digitalizado)|numérisation|numériser|"
    "escaneo|escanear|scansione|digitalizar|digitalização|skan|скан(?:ирование)?|документ|スキャン|扫描|스캔|"
    # Any program, for a picture that was given no name
    "image[nm]?|immagine|photo|foto|picture|bild|bilde|billede|afbeelding|obraz|zdjęcie|kuva|resim|фото|"
    "изображение|рисунок|画像|写真|图片|图像|照片|사진|이미지|صورة|untitled|unnamed|unbenannt|sans titre|"
    "sin título|senza titolo|без названия|без имени|download"
)
_DATE = r"(?:(?:19|20)\d\d[-_. ]\d\d?[-_. ]\d\d?|\d\d?[-_. ]\d\d?[-_. ](?:19|20)\d\d)"
_PACKED_DATE = r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])"
_PACKED_TIME = r"(?:[01]\d|2[0-3])[0-5]\d[0-5]\d"
_TIME = rf"(?:\d\d?[-_.:h ]\d\d[-_.:m ]\d\d|{_PACKED_TIME})"
_COUNT_OR_DATE = r"(?:\d{4}|\d+\W+\w+\W+\d|[^\W\d]+\W+\d\d?\W+\d{4}|\d+ ?[-(])"
_COPY = r"(?:[ _-]*\(\d+\))?"
_MADE_FILE = re.compile(
    "|".join(
        [
            rf"(?:{_WORDS})[\d _.()-]*",
            rf"(?:{_WORDS})[ _.-]*{_COUNT_OR_DATE}.*",
            rf"\D*(?:{_DATE}|{_PACKED_DATE})\D{{0,12}}{_TIME}.*",  # a moment, in any language
            rf"{_DATE}(?:\W.*|_.*)?",
            rf"[\da-f]{{8}}(?:-[\da-f]{{4}}){{3}}-[\da-f]{{12}}_\d+_\d+_[a-z]{_COPY}",  # Apple's Photos
            r"\d{6,}_\d{10,}_\d{10,}_[no]",  # Facebook
            rf"1[5-9]\d{{11}}{_COPY}",  # milliseconds since 1970
            r"(?-i:(?:SAM_|SDC1|HPIM|P1[0-9]{2}|[0-9A-F]{8}(?:-[0-9A-F]{4}){3}-[0-9A-F]{8})"
            rf"[0-9A-F]{{4}}){_COPY}",  # camera counters, and what iOS shares
        ]
    ),
    re.I,
)
_MADE_FOLDER = re.compile(
    r"(?-i:\d{3}(?:APPLE|CANON|NIKON|OLYMP|MSDCF|_PANA|_FUJI|MEDIA|ANDRO|GOPRO|PHOTO|RICOH|PENTX))|"
    r"camera (?:roll|uploads)|(?:whatsapp|telegram) images|screenshots|pictures|downloads|opencamera",
    re.I,
)


def is_device_file_name(stem: str) -> bool:
    return bool(_MADE_FILE.fullmatch(unicodedata.normalize("NFKC", stem)))


def is_device_folder_name(name: str) -> bool:
    """Fewer than of files: `doc 12` is a name that somebody gave to a folder."""
    return name in ("DCIM", "Camera") or bool(_MADE_FOLDER.fullmatch(name) or re.fullmatch(_DATE, name))
