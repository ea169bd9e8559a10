<?xml version="1.0" encoding="UTF-8"?>
<!-- Describes the jar that build-jar makes. `mvn install:install-file -Dfile=tilewright.jar` reads it from the jar. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
    <modelVersion>4.0.0</modelVersion>
    <groupId>tilewright</groupId>
    <artifactId>tilewright</artifactId>
    <version>0.1.0</version>
    <packaging>jar</packaging>
    <name>tilewright</name>
    <description>Multiplies activations by GGUF-quantised weights on CPUs and GPUs</description>
    <properties>
        <maven.compiler.release>17</maven.compiler.release>
    </properties>
</project>
