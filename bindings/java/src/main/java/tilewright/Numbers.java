package tilewright;

import java.util.Collection;

/** Conversions between constants and their numbers. */
final class Numbers {
    private Numbers() {}

    static <T extends Numbered> T find(Class<T> type, long value) {
        for (T constant : type.getEnumConstants()) {
            if (constant.value() == value) {
                return constant;
            }
        }
        throw new TilewrightException(Status.UNSUPPORTED, value + " is not a known " + type.getSimpleName());
    }

    static int union(Collection<? extends Numbered> flags) {
        return flags.stream().mapToInt(Numbered::value).reduce(0, (a, b) -> a | b);
    }
}
