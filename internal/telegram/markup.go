package telegram

import (
	"regexp"
	"strings"
	"unicode/utf16"

	"dqsweep/internal/letter"
)

// The limits of one message.
const (
	maxLength = 4096 // in UTF-16 units, not counting markup
	// Entities past 100 are dropped. The rest is left for the links that Telegram finds by itself.
	maxEntities = 90
	// Mentions past these are shown, but call nobody.
	maxMentions = 5
)

var (
	username = regexp.MustCompile(`^@\w{1,32}$`)
	// active finds what Telegram would turn into a mention, a command or a link, even in plain text.
	active = regexp.MustCompile(`(\B@|\B/|://)\b`)
)

// markup is the state of writing one message.
type markup struct {
	length, entities int
	mentioned        map[string]bool
}

func write(lines []letter.Line) (string, markup) {
	m := markup{length: len(lines), mentioned: map[string]bool{}}
	text := letter.Write(lines, "\n", m.span)
	return text, m
}

func (m *markup) span(s letter.Span) string {
	switch name := strings.ToLower(s.Text); {
	case s.Style == letter.Mention && username.MatchString(name) && !m.mentioned[name]:
		m.mentioned[name] = true
		m.entities++
	case s.Style == letter.Code, s.Style == letter.Query, s.Link != "":
		m.entities++
	default:
		if s.Style == letter.Bold {
			m.entities++
		}
		s.Text = active.ReplaceAllString(s.Text, "$1\u2060") // a word joiner, which is not seen
	}
	m.length += len(utf16.Encode([]rune(s.Text)))
	return s.HTML()
}

// Fits reports whether lines make one message, in which every mention calls its owner.
func (*Bot) Fits(lines []letter.Line) bool {
	_, m := write(lines)
	return m.length <= maxLength && m.entities <= maxEntities && len(m.mentioned) <= maxMentions
}
