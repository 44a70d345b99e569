title: The Basics
