package memory

// Tier names a store that recall searches.
type Tier string

// The tiers that recall searches.
const (
	TierEpisodic Tier = "episodic"
	TierSemantic Tier = "semantic"
)
