package tilewright;

/** A constant of the C API. Getters give, and setters take, its number. */
public interface Numbered {
    /** Its number in the C API. */
    int value();
}
