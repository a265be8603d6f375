// Package suggest words the mistakes that a user can mend, naming the nearest valid choice.
package suggest

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Mistake is wrong usage or configuration, as opposed to a failure.
type Mistake struct{ error }

func (m Mistake) Unwrap() error { return m.error }

// Mistakef returns a Mistake with a formatted message.
func Mistakef(format string, args ...any) error { return Mistake{fmt.Errorf(format, args...)} }

// Nearest returns the valid name that is fewest edits from name, and how many edits that is.
func Nearest(name string, valid []string) (nearest string, edits int) {
	name = strings.ToLower(name)
	for _, candidate := range valid {
		lower := strings.ToLower(candidate)
		distance := levenshtein.ComputeDistance(name, lower)
		if strings.HasSuffix(lower, "."+name) {
			distance = 0 // only the database or section was left out
		}
		if nearest == "" || distance < edits {
			nearest, edits = candidate, distance
		}
	}
	return nearest, edits
}

// fewChoices is how many names a message can list and stay one readable line.
const fewChoices = 20

// Unknown returns the Mistake of naming a thing that is not among the valid ones.
func Unknown(thing, name string, valid []string) error {
	nearest, edits := Nearest(name, valid)
	switch {
	case nearest == "":
		return Mistakef("unknown %s %q: there are none", thing, name)
	case isSlip(name, nearest, edits):
		return Mistakef("unknown %s %q; did you mean %q?", thing, name, nearest)
	case len(valid) <= fewChoices:
		return Mistakef("unknown %s %q%s", thing, name, choices(valid))
	}
	return Mistakef("unknown %s %q; the nearest is %q", thing, name, nearest)
}

// OneOf returns nil if name is among a few valid choices, or else a Mistake that lists them.
func OneOf(thing, name string, valid ...string) error {
	if slices.Contains(valid, name) {
		return nil
	}
	if nearest, edits := Nearest(name, valid); isSlip(name, nearest, edits) {
		return Mistakef("%w%s", Unknown(thing, name, valid), choices(valid))
	}
	return Mistakef("unknown %s %q%s", thing, name, choices(valid))
}

// isSlip reports whether name is likely to be nearest, mistyped, shortened or drawn out.
func isSlip(name, nearest string, edits int) bool {
	name, nearest = strings.ToLower(name), strings.ToLower(nearest)
	return edits <= max(2, utf8.RuneCountInString(name)/3) || strings.HasPrefix(name, nearest) || strings.HasPrefix(nearest, name)
}

func choices(valid []string) string { return " (one of: " + strings.Join(valid, ", ") + ")" }
