"""What the package raises and warns of."""


class Error(Exception):
    """Any failure. Its message gives place, cause and cure."""


class InvalidArgumentError(Error, ValueError):
    """A value is out of range, not finite, or of the wrong shape."""


class InvalidIdError(Error, ValueError):
    """Something was removed or closed, or belongs to another scene."""


class InUseError(Error):
    """Something else in the scene still refers to what was to be removed."""


class FileError(Error, OSError):
    """A file could not be read or written."""


class FormatError(Error):
    """A file's content is wrong or unsupported."""


class LimitError(Error):
    """The input is past a documented limit."""


class NoDeviceError(Error):
    """No Vulkan device fits the `device` setting."""


class OutOfMemoryError(Error, MemoryError):
    """The machine or the device ran out of memory."""


class DeviceError(Error):
    """The device failed or was lost. Make a new renderer."""


class RushlightWarning(UserWarning):
    """Something was skipped or replaced, such as a missing texture."""
