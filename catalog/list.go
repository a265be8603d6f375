package catalog

import (
	"fmt"
	"regexp"
	"strings"
)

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

// FormatList writes values as ParseList reads them. One that holds the separator is quoted too.
func FormatList(values []string, separator string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = quote(value, separator)
	}
	return strings.Join(quoted, ",")
}

func quote(text, separator string) string {
	if text == "" || text != strings.TrimSpace(text) || strings.ContainsAny(text, "\",()\n") || strings.Contains(text, separator) {
		return inQuotes(text)
	}
	return text
}

func inQuotes(text string) string { return `"` + strings.ReplaceAll(text, `"`, `""`) + `"` }

func unquote(text string) string {
	text = strings.TrimSpace(text)
	if len(text) < 2 || text[0] != '"' || text[len(text)-1] != '"' {
		return text
	}
	return strings.ReplaceAll(text[1:len(text)-1], `""`, `"`)
}
