"""The accessibility tree over AT-SPI."""
