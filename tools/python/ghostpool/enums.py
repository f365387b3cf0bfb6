"""The wire's enumerations, as words."""

from google.protobuf.message import Message


def enum_name(message: Message, field: str) -> str:
    """In lower case; "unknown" for a value that only a newer server has."""
    values = message.DESCRIPTOR.fields_by_name[field].enum_type.values_by_number
    value = values.get(getattr(message, field))
    return str(value.name).lower() if value else "unknown"
