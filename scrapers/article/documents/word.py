"""Word documents."""

from base64 import b64encode
from typing import Any, BinaryIO

import mammoth

# Pictures are stored inside the text, so only the first megabyte of them stays.
MAX_IMAGE_BYTES = 1_000_000
_STYLES = "p[style-name='Title'] => h1:fresh\np[style-name='Quote'] => blockquote > p:fresh"


def to_html(file: BinaryIO) -> str:
    room = MAX_IMAGE_BYTES

    def inline(image: Any) -> dict[str, str]:
        nonlocal room
        with image.open() as source:
            data = source.read(room + 1)
        if len(data) > room:
            return {}
        room -= len(data)
        return {"src": f"data:{image.content_type};base64,{b64encode(data).decode()}"}

    result = mammoth.convert_to_html(
        file,
        style_map=_STYLES,
        include_embedded_style_map=False,
        external_file_access=False,
        convert_image=mammoth.images.img_element(inline),
    )
    return str(result.value)
