title: Planning, Context & Multi-agent Systems
