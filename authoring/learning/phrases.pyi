from facedown.authoring.learning.glossary import Glossary

class Phrasebook:
    def __init__(self, glossary: Glossary) -> None: ...
