title: Framing & Tools
