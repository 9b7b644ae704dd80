// Package doctor checks what a server would find if it started with some configuration, and changes nothing.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/carryover-memory/carryover/server"
)

// Status is how a check came out.
type Status string

// A warning is something to look into. A failure keeps the server from starting, or from doing all that it was asked to.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Failure Status = "failure"
)

// Finding is the result of one check.
type Finding struct {
	Check  string `json:"check"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`
}

// Good reports that a check found nothing wrong.
func Good(check, format string, args ...any) Finding {
	return Finding{Check: check, Status: OK, Detail: fmt.Sprintf(format, args...)}
}

// Warn reports something to look into.
func Warn(check, detail, remedy string) Finding { return Finding{check, Warning, detail, remedy} }

// Fail reports something to mend.
func Fail(check, detail, remedy string) Finding { return Finding{check, Failure, detail, remedy} }

// Examine runs every check, and gives each part of the system so long to answer.
func Examine(ctx context.Context, config server.Config, patience time.Duration) []Finding {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var (
		database, models, endpoints []Finding
		stored, loaded              string // the ids of the database's model and of the configured one
		checks                      sync.WaitGroup
	)
	checks.Go(func() {
		if config.DatabaseURL != "" {
			database, stored = checkPostgres(ctx, config)
		} else {
			database, stored = checkSQLite(ctx, config)
		}
	})
	checks.Go(func() { models, loaded = checkEmbedding(ctx, config) })
	checks.Go(func() { endpoints = checkEndpoints(ctx, config) })
	checks.Wait()
	if stored != "" && loaded != "" && stored != loaded {
		models = append(models, Warn("vectors", fmt.Sprintf("the database's vectors are from %s, and this model is %s, so a start would embed everything again", stored, loaded),
			"Unless you mean to change models, give the --model that the other servers and workers have."))
	}
	return slices.Concat([]Finding{checkFlags(config)}, database, models, endpoints, checkTLS(config, time.Now()))
}

func checkFlags(config server.Config) Finding {
	config.AdminKey = cmp.Or(config.AdminKey, "the-first-start-makes-a-key")
	if err := config.Validate(); err != nil {
		return Fail("flags", err.Error(), "Correct the flag or its variable; see 'carryover serve --help'.")
	}
	return Good("flags", "they fit together")
}
