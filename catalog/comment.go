package catalog

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

var (
	flagTag     = regexp.MustCompile(`(?i)^(PK|NotNull|Period|Segment)`)
	argumentTag = regexp.MustCompile(`(?i)^(Range|In|Match|Ref|Skip)( *)\(`)
	allTags     = []Tag{TagPK, TagNotNull, TagPeriod, TagSegment, TagRange, TagIn, TagMatch, TagRef, TagSkip}
)

// ParseComment splits a column's comment into its leading tags and its description:
//
//	PK|NotNull|Range(0..120)|Match("a|b")|Speed, km/h
//
// Tags are whole tokens in any letter case. The first token that is not a tag
// starts the description. A tag with bad arguments is recorded in Tags.Faults.
func ParseComment(comment, separator string) (tags Tags, description string) {
	rest := strings.TrimSpace(comment)
	for rest != "" {
		after, ok := tags.readTag(rest, separator)
		if !ok {
			break
		}
		rest = after
	}
	return tags, rest
}

// readTag takes one tag from the start of text, and returns what follows its separator.
func (t *Tags) readTag(text, separator string) (rest string, ok bool) {
	if name := flagTag.FindString(text); name != "" {
		if rest, ok = endOfToken(text[len(name):], separator); ok {
			t.setFlag(tagNamed(name))
		}
		return rest, ok
	}
	opening := argumentTag.FindStringSubmatch(text)
	if opening == nil {
		return "", false
	}
	tag, inside := tagNamed(opening[1]), text[len(opening[0]):]
	end := closingBracket(inside)
	if end < 0 {
		if opening[2] != "" {
			return "", false // prose, such as "In (or near) the depot"
		}
		token, rest, _ := strings.Cut(text, separator)
		t.Fault(tag, fmt.Sprintf("%s in the comment lacks its closing bracket or quote", token))
		return strings.TrimSpace(rest), true
	}
	if rest, ok = endOfToken(inside[end+1:], separator); !ok {
		return "", false
	}
	if err := t.setArguments(tag, strings.TrimSpace(inside[:end])); err != nil {
		t.Fault(tag, fmt.Sprintf("%s(%s) in the comment: %v", tag, inside[:end], err))
	}
	return rest, true
}

func tagNamed(name string) Tag {
	for _, tag := range allTags {
		if strings.EqualFold(name, string(tag)) {
			return tag
		}
	}
	return ""
}

func endOfToken(text, separator string) (rest string, ok bool) {
	if rest, ok = strings.CutPrefix(text, separator); !ok {
		text = strings.TrimSpace(text)
		rest, ok = strings.CutPrefix(text, separator)
	}
	return strings.TrimSpace(rest), ok || text == ""
}

// closingBracket finds the bracket that closes an open one, or returns -1.
func closingBracket(text string) int {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '(':
			depth++
		case c == ')' && depth == 0:
			return i
		case c == ')':
			depth--
		}
	}
	return -1
}

func (t *Tags) setFlag(tag Tag) {
	t.Key = t.Key || tag == TagPK
	t.NotNull = t.NotNull || tag == TagNotNull
	t.Period = t.Period || tag == TagPeriod
	t.Segment = t.Segment || tag == TagSegment
}

func (t *Tags) setArguments(tag Tag, text string) (err error) {
	if text == "" {
		return errors.New("the brackets are empty")
	}
	switch tag {
	case TagRange:
		low, high, ok := strings.Cut(text, "..")
		t.Min, t.Max = unquote(low), unquote(high)
		if !ok || !t.HasRange() {
			t.Min, t.Max = "", ""
			return errors.New("write it as Range(0..120), Range(0..) or Range(..120)")
		}
	case TagIn:
		t.In, err = ParseList(text)
	case TagMatch:
		t.Match = unquote(text)
	case TagRef:
		t.Ref = unquote(text)
	case TagSkip:
		t.Skip, err = ParseList(strings.ToLower(text))
	}
	return err
}

var listItem = regexp.MustCompile(`^[\s\p{Zs}]*("(?:[^"]|"")*"|[^",\s\p{Zs}][^,\n]*|)[ \t\r\p{Zs}]*(?:[,\n]|$)`)

// ParseList reads values separated by commas or line breaks. A value that holds a
// comma, or is empty, goes in double quotes, with "" for a quote.
func ParseList(text string) ([]string, error) {
	var values []string
	for text != "" {
		item := listItem.FindStringSubmatch(text)
		if item == nil {
			return nil, fmt.Errorf("a quote is not closed at %s", strings.TrimSpace(text))
		}
		if item[1] != "" {
			values = append(values, unquote(item[1]))
		}
		text = text[len(item[0]):]
	}
	return values, nil
}

func unquote(text string) string {
	text = strings.TrimSpace(text)
	if len(text) < 2 || text[0] != '"' || text[len(text)-1] != '"' {
		return text
	}
	return strings.ReplaceAll(text[1:len(text)-1], `""`, `"`)
}
