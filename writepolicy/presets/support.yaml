# For a support agent: know who the customer is and what was agreed, and keep
# as little else about them as possible. Other settings keep their defaults.

# Passing remarks do not help with the next ticket.
min_importance: 0.45

# What was agreed or found out goes stale once a case is closed.
lifetimes:
  decision: 180d
  knowledge: 90d

keys: [name, nickname, pronouns, home, address, timezone, employer, job, phone, reply_language,
  plan, contact_channel]

# Contact details belong in the customer record, not in transcripts.
redact:
  emails: true
  phones: true

hold:
  categories: [health, finance]
  for: 7d

never_store:
  categories: [government_id, sexuality, religion, politics, criminal_record, immigration]

# Tool results carry account data.
payloads: redact
