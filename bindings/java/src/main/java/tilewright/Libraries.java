package tilewright;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Loads the native libraries that the jar carries. They find each other because they share a folder. */
final class Libraries {
    private static final String FOLDER = "native/" + System.getProperty("os.arch") + "/";

    private Libraries() {}

    static void load() {
        try (InputStream list = open("files")) {
            Path folder = Files.createTempDirectory("tilewright");
            folder.toFile().deleteOnExit();
            for (String name : new String(list.readAllBytes(), StandardCharsets.UTF_8).split("\n")) {
                try (InputStream library = open(name)) {
                    folder.resolve(name).toFile().deleteOnExit();
                    Files.copy(library, folder.resolve(name));
                }
            }
            System.load(folder.resolve("libtilewright-jni.so").toString());
        } catch (IOException cause) {
            throw new LinkageError("cannot unpack tilewright's libraries: " + cause, cause);
        }
    }

    private static InputStream open(String name) throws IOException {
        InputStream stream = Libraries.class.getResourceAsStream(FOLDER + name);
        if (stream == null) {
            throw new IOException("the jar has no " + FOLDER + name);
        }
        return stream;
    }
}
