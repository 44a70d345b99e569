title: The Conversation
