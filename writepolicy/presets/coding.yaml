# For a coding agent: remember how the team works and what it decided, not the
# developer's private life. Other settings keep their defaults.

kinds: [preference, instruction, decision, knowledge]

# What is known of a codebase goes stale; conventions and decisions do not.
lifetimes:
  knowledge: 90d

keys: [reply_language, timezone, favorite, editor, shell, os, package_manager, test_runner, indentation]

# Nobody reviews a coding agent's memory, so nothing waits for review.
hold:
  categories: []

never_store:
  categories: [health, finance, government_id, sexuality, religion, politics, criminal_record, immigration]

# Tool calls and results often hold environment files and tokens.
payloads: redact
