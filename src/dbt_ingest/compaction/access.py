"""Who may read a file. Files are merged only if that is the same for all, and it stays so."""

import os
import stat
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_ACL = "system.posix_acl_access"


@dataclass(frozen=True)
class Access:
    mode: int
    owner: int
    group: int
    acl: bytes | None

    @classmethod
    def of(cls, path: Path, status: os.stat_result) -> "Access":
        return cls(stat.S_IMODE(status.st_mode), status.st_uid, status.st_gid, _acl(path))

    def give_to(self, path: Path) -> None:
        """Raises PermissionError if the owner or the group is not ours to give."""
        os.chown(path, self.owner, self.group)
        if sys.platform == "linux" and self.acl:
            os.setxattr(path, _ACL, self.acl)
        elif sys.platform == "linux" and _acl(path):
            os.removexattr(path, _ACL)  # a new file has its folder's default
        path.chmod(self.mode)


def _acl(path: Path) -> bytes | None:
    if sys.platform == "linux":
        with suppress(OSError):
            return os.getxattr(path, _ACL)
    return None
