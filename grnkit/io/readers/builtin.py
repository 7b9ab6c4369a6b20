"""The built-in Readers, offered like anyone's."""
