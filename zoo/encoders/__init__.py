"""The pretrained encoder that all models share, and its feature cache."""

from zoo.encoders.cache import FeatureCache
from zoo.encoders.encoder import Encoder
from zoo.encoders.settings import EncoderSettings

__all__ = ["Encoder", "EncoderSettings", "FeatureCache"]
