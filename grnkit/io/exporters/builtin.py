"""The built-in Exporters, offered like anyone's."""
