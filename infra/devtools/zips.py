"""Zip files that `sam deploy` uploads as they are."""

import io
import zipfile
from collections.abc import Mapping


def packed(files: Mapping[str, bytes], method: int) -> bytes:
    """It holds no dates, so the same files give the same digest."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o100755 << 16
            archive.writestr(member, data, method, compresslevel=1)
    return content.getvalue()
