package io.lakeviews.contracts.names;

import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The parts of a name. Each becomes a folder name, so none may lead out of its folder. */
public final class Identifiers {
    private static final int MAX_BYTES = 240;
    private static final Pattern FORBIDDEN = Pattern.compile("^\\.|[/\\\\:\\p{Cntrl}]");
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
    private static final Pattern PART = Pattern.compile("\\G(?:`((?:[^`]++|``)++)`|([^.`]++))(?:\\.(?!$)|$)");

    private Identifiers() {}

    public static boolean isValid(String part) {
        return !part.isBlank()
                && part.getBytes(StandardCharsets.UTF_8).length <= MAX_BYTES
                && !FORBIDDEN.matcher(part).find();
    }

    /** The part in lower case. */
    public static String checked(String part) {
        if (!isValid(part)) {
            throw new LakeviewsException(
                    CommonError.INVALID_NAME,
                    "'" + part + "' cannot be part of a name. Use 1 to " + MAX_BYTES
                            + " bytes, with no leading dot and no slash, backslash, colon or control character.");
        }
        return part.toLowerCase(Locale.ROOT);
    }

    /** Splits at the dots outside backticks. */
    public static List<String> split(String name) {
        List<String> parts = new ArrayList<>();
        Matcher matcher = PART.matcher(name);
        int end = 0;
        while (end < name.length() && matcher.find()) {
            parts.add(
                    matcher.group(1) == null
                            ? matcher.group(2)
                            : matcher.group(1).replace("``", "`"));
            end = matcher.end();
        }
        if (parts.isEmpty() || end < name.length()) {
            throw new LakeviewsException(
                    CommonError.INVALID_NAME,
                    "'" + name + "' is not a name. Write it as schema.name, with backticks around unusual parts.");
        }
        return parts;
    }

    /** The part as SQL text. */
    public static String quoted(String part) {
        return PLAIN.matcher(part).matches() ? part : "`" + part.replace("`", "``") + "`";
    }
}
